"""Results as people read them: terminal tables, figures, prose and pages."""
