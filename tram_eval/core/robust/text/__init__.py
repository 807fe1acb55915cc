"""What is not the reply, and where its sentences end."""
