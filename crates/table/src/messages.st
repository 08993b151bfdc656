// The part of the driver that notes the messages between lifelines, for scenarios. Lifeline 0 is the test context.

// Gives the number of the message, or -1 if it is not noted. A probe of -1 only says whose code runs.
METHOD Enter : DINT
VAR_INPUT Probe, Lifeline : DINT; END_VAR
Enter := -1;
IF Probe >= 0 AND Lifeline <> Running[MIN(Level, 255)] THEN
    IF Sent <= LastMessage THEN
        Enter := Sent;
        Probes[Sent] := Probe;
        Senders[Sent] := Running[MIN(Level, 255)];
        Ends[Sent] := LastMessage + 1;
        Cycles[Sent] := Length - Left;
        Returned[Sent] := FALSE;
    END_IF
    Sent := MIN(Sent, LastMessage + 1) + 1;
END_IF
Level := Level + 1;
Running[MIN(Level, 255)] := Lifeline;
Pending[MIN(Level, 255)] := Enter;
Current := Enter;
END_METHOD

METHOD Leave : DINT
Leave := Pending[MIN(Level, 255)];
Level := MAX(Level - 1, 0);
IF Leave >= 0 THEN Returned[Leave] := TRUE; Ends[Leave] := Sent; END_IF
Current := Leave;
END_METHOD
