"""What each rule does, one file per stage, so that each is rebuilt by its own code alone."""
