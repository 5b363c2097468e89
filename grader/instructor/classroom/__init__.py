"""`grade class`: roster -> batches -> store -> grades.csv, feedback, overview and gradebook."""
