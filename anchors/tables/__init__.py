"""Terms, facts and rules as files: CSV, TSV, XLSX and JSON Lines."""
