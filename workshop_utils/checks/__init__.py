"""Feedback on exercises, and quizzes.

Learners call `check` and `quiz`. Lesson authors write checkers with `expect` and `require`.
"""

from workshop_utils.checks.expectations import expect, is_close, require
from workshop_utils.checks.feedback import check
from workshop_utils.checks.quizzes import quiz

__all__ = ["check", "expect", "is_close", "quiz", "require"]
