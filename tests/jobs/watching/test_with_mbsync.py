"""A Maildir that mbsync fills from Dovecot, which listens on loopback."""

import grp
import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from steward.jobs.running import run_job
from steward.jobs.watching.watches import add_watch
from tests.evidence.files import mail, stored
from tests.world import ME, need

DOVECOT = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password=test
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/home
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
"""
MBSYNC = """
IMAPStore far
Host 127.0.0.1
Port {port}
User ada
Pass test
SSLType None
AuthMechs LOGIN

MaildirStore near
Path {maildir}/
Inbox {maildir}/INBOX
SubFolders Verbatim

Channel all
Far :far:
Near :near:
Patterns *
Create Near
Expunge Both
SyncState *
"""


@pytest.fixture
def imap():
    dovecot = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    need(dovecot and shutil.which("mbsync"), "needs the packages dovecot-imapd and isync")
    user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")  # Dovecot reads no mail as root.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as root:  # That user cannot enter pytest's own folder.
        os.chown(root, user.pw_uid, user.pw_gid)
        settings, group = Path(root, "dovecot.conf"), grp.getgrgid(user.pw_gid).gr_name
        settings.write_text(DOVECOT.format(root=root, port=port, user=user.pw_name, group=group))
        with subprocess.Popen([dovecot, "-F", "-c", settings]) as server:
            try:
                with connect(server, port) as client:
                    client.login("ada", "test")
                    yield client
            finally:
                server.terminate()


def connect(server, port):
    for _ in range(600):
        assert server.poll() is None, "Dovecot stopped."
        try:
            return imaplib.IMAP4("127.0.0.1", port, timeout=60)
        except ConnectionRefusedError:
            time.sleep(0.05)
    raise TimeoutError("Dovecot does not listen.")


def test_mail_arrives_is_flagged_filed_and_deleted_on_the_server(home, imap, tmp_path):
    maildir, settings = tmp_path / "Mail", tmp_path / "mbsyncrc"
    maildir.mkdir()
    settings.write_text(MBSYNC.format(port=imap.port, maildir=maildir))
    add_watch(home, maildir)

    def sync():
        subprocess.run(["mbsync", "-q", "-c", settings, "all"], check=True, timeout=120)
        report = run_job(home, "watch")
        assert report.problems == []
        return report.counts

    for folder in ("Sent", "Junk", "Archive"):
        imap.create(folder)
    imap.append("INBOX", None, None, mail(key="ask"))
    imap.append("Sent", None, None, mail("Will do.", "reply", From=ME, In_Reply_To="<ask@x>"))
    imap.append("Junk", None, None, mail(key="spam"))
    assert sync() == {"added": 2}

    imap.select("INBOX")
    imap.store("1", "+FLAGS", r"(\Seen \Flagged)")
    assert sync() == {}
    assert [path.name[-4:] for path in maildir.glob("INBOX/cur/*")] == ["2,FS"]

    imap.copy("1", "Archive")
    imap.store("1", "+FLAGS", r"\Deleted")
    imap.expunge()
    imap.append("INBOX", None, None, mail("And the budget?", "next"))
    assert sync() == {"added": 1}
    assert len(list(maildir.glob("Archive/cur/*"))) == 1
    held = [(each.ref, each.own) for each in stored(home)]
    assert held == [("mail:ask@x", False), ("mail:reply@x", True), ("mail:next@x", False)]
