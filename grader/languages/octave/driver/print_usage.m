function print_usage (name)
  % Octave's own starts another program to format the help text, which a worker may not do.
  if (nargin == 0)
    callers = dbstack ();
    name = callers(2).name;
  end
  error ("Octave:invalid-fun-call", "Invalid call to %s", name);
end
