"""What `ladderkit quiz` puts in place of a student's queue, to see what a stack would print."""

STACK_FILES = {
    "array_queue.py": """
class ArrayQueue(list):
    def add(self, item):
        self.append(item)

    def get_front(self):
        return self[-1]

    def remove(self):
        self.pop()

    def get_length(self):
        return len(self)
"""
}
