"""Outlook items, as a .pst, a .msg and a winmail.dat all hold them. The core reads two, and the extractor one."""
