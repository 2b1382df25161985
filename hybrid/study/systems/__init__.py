"""Everything that can be evaluated, behind one interface."""
