"""What is kept on the disk: saved scenes, the recovery copy and the preferences."""
