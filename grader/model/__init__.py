"""The data that everything else passes around: values, comparisons, keys and reports."""
