"""Count each question once, in a run that was resumed, retried, sampled or split up."""
