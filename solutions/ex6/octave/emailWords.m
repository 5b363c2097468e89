function words = emailWords(email_contents)
% Supplied. The words of an email, cleaned and stemmed, in a row of cells.
%
% "Save $5!" gives {"save", "dollar", "number"}.
  cleaned = regexprep(lower(email_contents), ...
    {'<[^<>]+>', 'https?://\S*', '\S+@\S+', '\d+', '\$+', "['-]"}, ...
    {" ", " httpaddr ", " emailaddr ", " number ", " dollar ", ""});
  words = cellfun(@porterStemmer, regexp(cleaned, "[a-z]+", "match"), "UniformOutput", false);
end
