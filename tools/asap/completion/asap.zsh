#compdef asap
# Completion of asap for zsh. `asap --complete` knows the commands and flags.

local -a lines described
local result=1
lines=("${(@f)$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
described=("${(@)${(@)lines[2,-1]%$'\t'}/$'\t'/:}")
_describe asap described && result=0
if [[ $lines[1] = files ]]; then
  compset -P '*='
  _files && result=0
fi
return result
