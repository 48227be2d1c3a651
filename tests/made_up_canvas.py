"""A replica of as much of Canvas's API as grading uses, written from its reference.

It listens on this computer alone, and keeps its files behind a second port, as Canvas keeps them on
another host. It shares no code with the package.
"""

import email
import json
import re
import threading
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

TOKEN = "1234~MadeUpToken"
TEACHER = 7


@dataclass
class Learner:
    name: str
    section: int = 1
    due: str | None = None
    group: int | None = None
    kind: str = "StudentEnrollment"
    attempts: list = field(default_factory=list)
    score: float | None = None
    excused: bool = False
    status: str | None = None
    seconds_late: int = 0
    comments: list = field(default_factory=list)  # each an author, a text and the attached pages


class Replica:
    def __init__(self, points=7):
        self.assignment = {"id": 2, "name": "HW 3", "points_possible": points}
        self.assignment |= {"grading_type": "points", "group_category_id": None}
        self.sections, self.learners, self.files = {1: "Mon"}, {}, {}
        self.late_policy, self.page_size, self.zone = None, 100, "America/Chicago"
        self.log, self.tokens_at_the_store = [], []
        self.before = self.after = lambda method, path: None  # either may return another answer
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), _handler(self, n)) for n in (0, 1)]
        self.origin, self.store = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)
        self.address = f"{self.origin}/courses/1/assignments/2"
        for server in self._servers:
            server.handle_error = lambda *_: None  # as when a client is killed
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def hand_in(self, user, time, files):
        attachments = []
        for name, text in files.items():
            self.files[number := 9000 + len(self.files)] = text.encode()
            url = f"{self.origin}/files/{number}/download"
            attachments.append({"id": number, "display_name": name, "size": len(text), "url": url})
        for member in self.group_of(user):
            version = {"attempt": len(member.attempts) + 1, "submitted_at": time}
            kind = "online_upload" if files else "online_text_entry"
            member.attempts.append(version | {"attachments": attachments, "submission_type": kind})
            member.status = None

    def group_of(self, user):
        own = self.learners[user]
        return [
            m for m in self.learners.values() if m is own or (own.group and m.group == own.group)
        ]

    def grades(self):
        graded = {user: "EX" if m.excused else m.score for user, m in self.learners.items()}
        return {user: grade for user, grade in graded.items() if grade is not None}

    def pages(self, user):
        return [page for _, _, pages in self.learners[user].comments for page in pages]

    def submission(self, user, include):
        m = self.learners[user]
        now = m.attempts[-1] if m.attempts else {"attempt": None, "submitted_at": None}
        times = [datetime.fromisoformat(t) for t in (m.due, now["submitted_at"]) if t]
        is_late = m.status == "late" if m.status else len(times) == 2 and times[1] > times[0]
        found = now | {"user_id": user, "cached_due_date": m.due, "late": is_late}
        found |= {"score": m.score, "entered_score": m.score, "excused": m.excused}
        found |= {"late_policy_status": m.status, "seconds_late": m.seconds_late}
        optional = {
            "submission_history": [*m.attempts, now],
            "group": {"id": m.group, "name": m.group and f"Team {m.group}"},
            "submission_comments": [
                {"id": n, "author_id": author, "comment": text}
                for n, (author, text, _) in enumerate(m.comments)
            ],
        }
        return found | {name: optional[name] for name in include}

    def update(self, user, form):
        own = self.learners[user]
        if "submission[excuse]" in form:
            own.excused, own.score = True, None
        if "submission[posted_grade]" in form:
            is_apart = self.assignment.get("grade_group_students_individually")
            for member in [own] if is_apart else self.group_of(user):
                member.excused, member.score = False, float(form["submission[posted_grade]"][0])
        if "comment[text_comment]" in form:
            pages = [self.files[int(n)].decode() for n in form.get("comment[file_ids][]", [])]
            is_shared = form.get("comment[group_comment]") == ["true"]
            for member in self.group_of(user) if is_shared else [own]:
                member.comments.append((TEACHER, form["comment[text_comment]"][0], pages))

    def api(self, method, path, form):
        """Return the JSON at a path, or None."""
        include, learners = form.get("include[]", []), self.learners
        if match := re.fullmatch(
            r"courses/1/assignments/2/submissions/(\d+)(/comments/files)?", path
        ):
            if match[2]:
                return {"upload_url": f"{self.store}/upload", "upload_params": {"key": "made-up"}}
            if method == "PUT":
                self.update(int(match[1]), form)
            return self.submission(int(match[1]), include)
        if match := re.fullmatch(r"groups/(\d+)/users", path):
            return [{"id": user} for user, m in learners.items() if m.group == int(match[1])]
        if match := re.fullmatch(r"files/(\d+)/create_success", path):
            return {"id": int(match[1]), "url": "made-up"}
        answers = {
            "courses/1": lambda: {"id": 1, "time_zone": self.zone},
            "courses/1/assignments/2": lambda: self.assignment,
            "courses/1/late_policy": lambda: self.late_policy and {"late_policy": self.late_policy},
            "courses/1/sections": lambda: [{"id": n, "name": s} for n, s in self.sections.items()],
            "courses/1/enrollments": lambda: [
                {"user_id": user, "type": m.kind, "course_section_id": m.section}
                | {"user": {"id": user, "sortable_name": m.name, "login_id": f"login{user}"}}
                for user, m in learners.items()
                if m.kind in form.get("type[]", [m.kind])
            ],
            "courses/1/assignments/2/submissions": lambda: [
                self.submission(user, include) for user in learners
            ],
            "group_categories/5/groups": lambda: [
                {"id": group} for group in {m.group for m in learners.values()} - {None}
            ],
        }
        return answers[path]() if path in answers else None

    def at_canvas(self, method, path, form, headers):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"WWW-Authenticate": "Bearer"}, {"errors": [headers["Authorization"]]}
        if match := re.fullmatch(r"/files/(\d+)/download", path):
            return 302, {"Location": f"{self.store}/{match[1]}"}, b""
        found, links = self.api(method, path.removeprefix("/api/v1/"), form), {}
        if isinstance(found, list):
            size, page = (
                min(int(form["per_page"][0]), self.page_size),
                int(form.get("page", [1])[0]),
            )
            if len(found) > page * size:
                query = urlencode(form | {"page": page + 1}, doseq=True)
                links = {"Link": f'<{self.origin}{path}?{query}>; rel="next"'}
            found = found[(page - 1) * size : page * size]
        return (404, {}, {"errors": []}) if found is None else (200, links, found)

    def at_the_store(self, method, path, body, headers):
        self.tokens_at_the_store += headers.get_all("Authorization", [])
        if method == "GET":
            return 200, {}, self.files[int(path[1:])]
        parts = email.message_from_bytes(
            f"Content-Type: {headers['Content-Type']}\n\n".encode() + body
        )
        self.files[number := 9000 + len(self.files)] = parts.get_payload()[-1].get_payload(
            decode=True
        )
        return 303, {"Location": f"{self.origin}/api/v1/files/{number}/create_success"}, b""


def _handler(replica, is_the_store):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            method, (_, _, path, query, _) = self.command, urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            replica.log.append((method, path))
            answer = replica.before(method, path)
            if not answer and is_the_store:
                answer = replica.at_the_store(method, path, body, self.headers)
            elif not answer:
                answer = replica.at_canvas(
                    method, path, parse_qs(query or body.decode()), self.headers
                )
            answer = replica.after(method, path) or answer
            if answer == "drop":
                return
            status, headers, content = answer
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for pair in ({"Content-Length": len(content)} | headers).items():
                self.send_header(*pair)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    for method in ("GET", "PUT", "POST"):
        setattr(Handler, f"do_{method}", Handler.answer)
    return Handler


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    replica = Replica()
    yield replica
    replica.close()
    assert replica.tokens_at_the_store == []
