"""Each course system's download and sheet, written for four made-up students.

Like the model of a term that uses them, they share no code with the package. Each shows only what
the real system would: Canvas has a late label and no time, and folders have neither.
"""

from made_up_canvas import Learner
from tiny_course import named

NAMES = [("Alex", "Example"), ("Alex", "Example"), ("Zoë", "Müstér"), ("Jean-Luc", "O'Neil")]
LOGINS = ["a_example", "B.Example", "zoë", "00417"]


class Site:
    """A course system. `entry` gives the files of one attempt, as its download names them."""

    has_history = False
    import_file, key = "", ""

    def student(self, n):
        return LOGINS[n]

    def exported(self, n):
        return self.student(n)

    def download(self, attempts):
        return {k: v for sent in attempts for k, v in self.entry(sent.by, sent).items()}

    def sheet(self, pupils):
        return None


class Folders(Site):
    import_file, key = "canvas.csv", "SIS Login ID"

    def entry(self, n, sent):
        return named(f"{LOGINS[n]}/", sent.made.files)


class Blackboard(Site):
    has_history = True

    def entry(self, n, sent):
        stem = f"HW_3_{LOGINS[n]}_attempt_{sent.time:%Y-%m-%d-%H-%M-%S}"
        receipt = {f"{stem}.txt": f"Name: {' '.join(NAMES[n])} ({LOGINS[n]})\n"}
        return named(f"{stem}_", sent.made.files) | receipt


class Canvas(Site):
    import_file, key = "canvas.csv", "ID"

    def student(self, n):
        return f"{self.squashed(n)}_{self.exported(n)}"

    def exported(self, n):
        return f"10{n}"

    def squashed(self, n):
        return ["examplealex", "examplealex", "musterzoe", "oneiljeanluc"][n]

    def entry(self, n, sent):
        start = f"{self.squashed(n)}{'_LATE' if sent.is_past_the_sections_date else ''}_10{n}"
        files = enumerate(sent.made.files.items())
        return {f"{start}_{9000 + 2 * sent.serial + k}_{name}": text for k, (name, text) in files}

    def sheet(self, pupils):
        rows = [
            [f"{last}, {first}", f"10{n}", f"70{n}", LOGINS[n], pupil.section, pupil.cell]
            for n, ((first, last), pupil) in enumerate(zip(NAMES, pupils, strict=True))
            if not pupil.has_left
        ]
        return ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Tiny (8)"], rows


class CanvasApi(Canvas):
    """Canvas by its address, which shows every attempt, its time and each student's deadline."""

    has_history = True

    def __init__(self, replica):
        self.replica, self.shown = replica, set()
        replica.assignment |= {"name": "Tiny", "points_possible": 17}
        replica.zone = "UTC"
        replica.sections, replica.learners = {0: "Mon", 1: "Fri"}, {}
        for n, (first, last) in enumerate(NAMES):
            replica.learners[100 + n] = Learner(f"{last}, {first}")

    def show(self, pupils, deadlines):
        for learner, pupil in zip(self.replica.learners.values(), pupils, strict=True):
            learner.section, learner.due = pupil.section == "Fri", f"{deadlines[pupil.section]}Z"
            learner.kind = "ObserverEnrollment" if pupil.has_left else "StudentEnrollment"
            if pupil.cell:
                learner.excused = pupil.cell == "EX"
                learner.score = None if learner.excused else float(pupil.cell)
            for sent in (sent for sent in pupil.sent if sent.site and sent not in self.shown):
                self.replica.hand_in(100 + sent.by, f"{sent.time}Z", sent.made.files)
                self.shown.add(sent)

    def sheet(self, pupils):
        return None


class Moodle(Site):
    import_file, key = "moodle.csv", "Identifier"

    def student(self, n):
        return f"{' '.join(NAMES[n])}_10{n}"

    def exported(self, n):
        return f"Participant 10{n}"

    def entry(self, n, sent):
        return named(f"{self.student(n)}_assignsubmission_file/", sent.made.files)

    def sheet(self, pupils):
        rows = []
        for n, pupil in enumerate(pupils):
            times = [f"{sent.time:%A, %d %B %Y, %I:%M %p}" for sent in pupil.sent if sent.site]
            rows.append([self.exported(n), " ".join(NAMES[n]), ["-", *times][-1]])
        return ["Identifier", "Full name", "Last modified (submission)"], rows


class Brightspace(Moodle):
    has_history, import_file, key = True, "brightspace.csv", "OrgDefinedId"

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
    """Students type their own numbers, so the last may type another's."""

    def __init__(self, is_mistyped=False):
        self.numbers = ["700", "701", "702", "702" if is_mistyped else "703"]

    def student(self, n):
        return f"{' '.join(NAMES[n])}_{self.numbers[n]}"

    def download(self, attempts):
        files, facts = {}, ""
        for sent in attempts:
            files |= named(f"submission_{sent.serial}/", sent.made.files)
            facts += (
                f"submission_{sent.serial}:\n  :created_at: {sent.time}.0 Z\n  :submitters:\n"
                f'  - :name: "{" ".join(NAMES[sent.by])}"\n    :sid: {self.numbers[sent.by]}\n'
                f"    :email: u{sent.by}@x.edu\n"
            )
        return files | {"submission_metadata.yml": facts}
