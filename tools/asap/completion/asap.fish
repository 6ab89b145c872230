# Completion of asap for fish. `asap --complete` knows the commands and flags.

function __asap_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    $words[1] --complete $words[2..] "$word" 2>/dev/null
end

complete --command asap --arguments '(__asap_complete)[2..]'
complete --command asap --no-files --condition 'not contains files (__asap_complete)[1]'
