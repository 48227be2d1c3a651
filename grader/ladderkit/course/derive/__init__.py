"""Works out the class from the folder's record, afresh on every run. It runs no program."""
