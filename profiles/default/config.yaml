# Applies to every run, under any other profile.
show-failed-logs: true
rerun-incomplete: true
scheduler: greedy
