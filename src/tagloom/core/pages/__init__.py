"""What the report and the tally share: offline pages that show text as text."""
