"""Draw the text out of HTML, EPUB, TEI, DOCX and Markdown."""
