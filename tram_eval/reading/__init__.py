"""From files to checked rows. `runs` joins the steps."""
