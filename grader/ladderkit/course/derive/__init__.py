"""Works out the class from the folder's evidence, afresh on every run. It runs no program."""
