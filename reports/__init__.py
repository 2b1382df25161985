"""Pages, tables, figures and exports."""
