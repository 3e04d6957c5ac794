"""The harness: our code that runs the teacher's code, and loads the student's without its trials.

`start.py` has the steps. `../harness.rs` joins these files into one, so their top-level names must
differ. They import only modules that Python has loaded or built in, since a student's file could
take the place of any other.

Unit tests start in `start_tests.py`. It hides the student's files until the framework is loaded, so
its functions may import anything.
"""
