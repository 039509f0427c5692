"""Every query that PERS runs, one file each."""
