"""report.html: one offline page with all that a study has produced."""
