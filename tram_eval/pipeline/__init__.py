"""The one path from files to a report, which every front end takes."""
