"""The study bench: systems, tasks, metrics and ablation."""
