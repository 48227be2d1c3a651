"""Each course system's download and sheet, written for four made-up students.

Like the model of a term that uses them, they share no code with the package.
"""

from datetime import datetime

from tiny_course import DUE, named

DEADLINE = datetime.fromisoformat(DUE)
NAMES = [("Alex", "Example"), ("Alex", "Example"), ("Zoë", "Müstér"), ("Jean-Luc", "O'Neil")]
LOGINS = ["a_example", "A.Example2", "zoë", "00417"]


class Site:
    """A course system. `entry` gives the files of one attempt, as its download names them."""

    has_times, has_history, gradebook, key = True, False, "canvas.csv", "SIS Login ID"

    def student(self, n):
        return LOGINS[n]

    def exported(self, n):
        return self.student(n)

    def download(self, attempts):
        return {k: v for n, sent in attempts for k, v in self.entry(n, sent).items()}

    def sheet(self, pupils):
        return None


class Folders(Site):
    has_times = False

    def entry(self, n, sent):
        return named(f"{LOGINS[n]}/", sent.made.files)


class Blackboard(Site):
    has_history = True

    def entry(self, n, sent):
        stem = f"HW_3_{LOGINS[n]}_attempt_{sent.time:%Y-%m-%d-%H-%M-%S}"
        receipt = {f"{stem}.txt": f"Name: {' '.join(NAMES[n])} ({LOGINS[n]})\n"}
        return named(f"{stem}_", sent.made.files) | receipt


class Canvas(Site):
    key = "ID"

    def student(self, n):
        return f"{self.squashed(n)}_{self.exported(n)}"

    def exported(self, n):
        return f"10{n}"

    def squashed(self, n):
        return ["examplealex", "examplealex", "musterzoe", "oneiljeanluc"][n]

    def entry(self, n, sent):
        start = f"{self.squashed(n)}{'_LATE' if sent.time > DEADLINE else ''}_10{n}"
        files = enumerate(sent.made.files.items())
        return {f"{start}_{9000 + 2 * sent.serial + k}_{name}": text for k, (name, text) in files}

    def sheet(self, pupils):
        rows = [
            [f"{last}, {first}", f"10{n}", LOGINS[n], ""] for n, (first, last) in enumerate(NAMES)
        ]
        return ["Student", "ID", "SIS Login ID", "Tiny (8)"], rows


class Moodle(Site):
    gradebook, key = "moodle.csv", "Identifier"

    def student(self, n):
        return f"{' '.join(NAMES[n])}_10{n}"

    def exported(self, n):
        return f"Participant 10{n}"

    def entry(self, n, sent):
        return named(f"{self.student(n)}_assignsubmission_file/", sent.made.files)

    def sheet(self, pupils):
        times = [f"{p.seen[-1].time:%A, %d %B %Y, %I:%M %p}" if p.seen else "-" for p in pupils]
        rows = [[self.exported(n), " ".join(NAMES[n]), time] for n, time in enumerate(times)]
        return ["Identifier", "Full name", "Last modified (submission)"], rows


class Brightspace(Moodle):
    has_history, gradebook, key = True, "brightspace.csv", "OrgDefinedId"

    def exported(self, n):
        return f"090{n}"

    def entry(self, n, sent):
        when = f"{sent.time:%b %d, %Y %I%M %p}"
        return named(f"10{n}-7 - {' '.join(NAMES[n])} - {when} - ", sent.made.files)

    def sheet(self, pupils):
        rows = [[f"#090{n}", last, first, "", "#"] for n, (first, last) in enumerate(NAMES)]
        header = ["OrgDefinedId", "Last Name", "First Name", "Tiny Points Grade"]
        return [*header, "End-of-Line Indicator"], rows


class Gradescope(Site):
    key = "SIS User ID"

    def student(self, n):
        return f"{' '.join(NAMES[n])}_{self.exported(n)}"

    def exported(self, n):
        return f"00{n}"

    def download(self, attempts):
        files, facts = {}, ""
        for n, sent in attempts:
            files |= named(f"submission_{sent.serial}/", sent.made.files)
            facts += (
                f"submission_{sent.serial}:\n  :created_at: {sent.time}.0 Z\n  :submitters:\n"
                f'  - :name: "{" ".join(NAMES[n])}"\n    :sid: 00{n}\n    :email: u{n}@x.edu\n'
            )
        return files | {"submission_metadata.yml": facts}
