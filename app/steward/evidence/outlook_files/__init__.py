"""Outlook's .pst, .ost and .msg files. A child process turns their items into MIME and iCalendar text."""
