"""Lines and tables to a terminal, Markdown, HTML, LaTeX or a picture."""
