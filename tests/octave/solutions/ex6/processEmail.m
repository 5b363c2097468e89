function word_indices = processEmail(email_contents)
  [known, positions] = ismember(emailWords(email_contents), getVocabList());
  word_indices = positions(known)';
end
