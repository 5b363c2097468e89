function grade_serve__ ()
  % Answers the grader's requests until its pipe closes. See requests.py and replies.py.
  %
  % Only built-in functions are used here, so that a student's mean.m cannot change what this does.

  mlock ();  % a student's `clear all` leaves this file loaded
  missing_function_hook ("");  % it would start another program to look the name up
  crash_dumps_octave_core (false);
  send (encode (OCTAVE_VERSION (), 0));

  request = receive ();
  builtin ("cd", "work");  % the student's files are there by now
  while (! isempty (request))
    for k = 1:numel (request.cases)
      edited = request.edited{k};
      if (isempty (edited))
        send (call (request, request.cases{k}));
      else
        send (call_edited (request, request.cases{k}, edited));
      end
    end
    request = receive ();
  end
end

function request = receive ()
  % Two lengths, an expression, and the numbers that the expression refers to as `numbers`.
  lengths = sscanf (read_text (24), "%d");
  request = [];
  if (numel (lengths) == 2)
    expression = read_text (lengths(1));
    numbers = base64_decode (read_text (lengths(2)));
    request = eval (expression);
  end
end

function text = read_text (count)
  text = fread (stdin, [1, count], "char=>char");
end

function send (numbers)
  puts ([base64_encode(numbers), "\n"]);
  fflush (stdout);
end

function reply = call_edited (request, inputs, edited)
  % A function that is defined here hides the file of the same name, until it is cleared.
  request.trace = edited.trace;
  try
    for code = edited.code
      evalc (code{1});
    end
    reply = call (request, inputs);
  catch failure
    reply = encode ({"", "", describe(failure), {}, {}, {}}, 0);
  end
  builtin ("clear", "-f", edited.names{:});
end

function reply = call (request, inputs)
  global grade_drawn__ grade_trace__
  traced = isfield (request, "trace") && ! isempty (request.trace);
  for count = request.results:-1:min (1, request.results)
    grade_drawn__ = {};
    if (traced)
      grade_trace__ = request.trace;
      if (isempty (grade_trace__.values))
        grade_trace__.values = {};
      end
    end
    rand ("state", 0);
    randn ("state", 0);
    lastwarn ("");
    printed = evalc ("[results, failure] = attempt (request.name, inputs, count);");
    % A last result that was never set fails the whole call, so ask again without it.
    if (isempty (failure) || isempty (regexp (failure.message, request.unset, "once")))
      break;
    end
  end
  drawn = {};
  if (request.draws)
    drawn = recorded_drawing ();
  end
  noted = {};
  if (traced)
    for k = 1:min (numel (results), numel (grade_trace__.returned))
      grade_trace__.count = 0;
      results{k} = grade_probe__ (grade_trace__.returned(k), results{k});
    end
    if (grade_trace__.record)
      noted = {num2cell(grade_trace__.positions), grade_trace__.values};
    end
  end
  printed = printed(1:min (end, 2001));  % one more than is shown, which says that it was cut
  try
    reply = encode ({printed, lastwarn(), describe(failure), results, drawn, noted}, 0);
  catch failure
    reply = encode ({printed, "", describe(failure), {}, {}, {}}, 0);
  end
end

function [results, failure] = attempt (name, inputs, count)
  results = cell (1, count);
  failure = [];
  try
    if (count == 0)
      feval (name, inputs{:});
    else
      [results{:}] = feval (name, inputs{:});
      % Newer versions raise no error for a result that was never set, but leave a gap.
      if (any (cellfun ("isclass", results, "unknown")))
        error ("a result is undefined in return list");
      end
    end
  catch failure
    results = {};
  end
end

function calls = recorded_drawing ()
  global grade_drawn__  % declared again, in case the student has cleared it
  calls = grade_drawn__;
end

function description = describe (failure)
  description = {};
  if (! isempty (failure))
    frames = failure.stack;
    message = failure.message(1:min (end, 2000));
    description = {failure.identifier, message, {frames.file}, [frames.line]};
  end
end

function numbers = encode (value, depth)
  % A column: the kind of the value, the number of its dimensions, their sizes, and its contents.
  most = 2^21;
  if (depth > 16)
    error ("grade:too-large", "depth");
  elseif (numel (value) > most)
    error ("grade:too-large", "size");
  end
  head = [ndims(value); size(value)(:)];
  if (ischar (value))
    numbers = [1; head; double(value(:))];
  elseif (islogical (value))
    numbers = [2; head; double(full (value)(:))];
  elseif (isnumeric (value) && isreal (value))
    numbers = [3; head; double(full (value)(:))];
  elseif (isnumeric (value))
    flat = double (full (value)(:));
    numbers = [4; head; real(flat); imag(flat)];
  elseif (iscell (value))
    items = cell (numel (value), 1);
    total = 0;
    for k = 1:numel (value)
      items{k} = encode (value{k}, depth + 1);
      total += numel (items{k});
      if (total > most)
        error ("grade:too-large", "size");
      end
    end
    numbers = vertcat (5, head, items{:});
  elseif (isstruct (value) && numel (value) == 1)
    numbers = [6; head; encode(__fieldnames__ (value), depth); encode(struct2cell (value), depth)];
  elseif (isstruct (value))
    numbers = encode (num2cell (value), depth);
  else
    numbers = [7; 2; 1; 1; encode(class (value), depth)];
  end
end
