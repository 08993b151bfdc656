s/ at [0-9]*$/ at TIME/
