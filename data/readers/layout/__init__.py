"""Tell a book's own sentences from its apparatus, by how its lines look."""
