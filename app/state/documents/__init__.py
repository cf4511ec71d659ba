"""What is opened: scenes, lessons and recordings, and the lesson that is being written."""
