// Runs a table's steps, one cycle in each call of Cycle.
//
// The table is constant data. Each column has a slot, and each step lists the changes that it makes to the slots:
// those from First to Middle as it begins, and those from Middle to Last for its last cycle. A slot's Form picks one of
// the column's distinct shapes of cell, whose code stands at the marks; A, B and C index the constants that it uses.
// A slot whose check fails sets its State and Pause, and the host takes over.

{attribute 'tickrig_driver'}
PROGRAM TickrigDriver
VAR
    // The step that runs, the one to begin next, and the one before which to pause.
    Step, Next, Stop : DINT;
    // Cycles of the step: all that it may have, those still to come, and in the end those that it had.
    Length, Left, Ran : LINT;
    Loaded, Watching, Met, Pause : BOOL;
    // The host wants a pause after every step.
    Stepwise : BOOL;
    // For each depth of Repeat, the passes made.
    Passes : ARRAY[0..7] OF LINT;
    // Slot 0 is that of the Duration column.
    Slots : TickrigSlots;
    // For Calls out: whether the step has such a cell, the calls heard so far, and the last of them.
    Listening : BOOL;
    Heard, Callee : DINT;
    Caller : ULINT;
    (*@Variables*)
END_VAR

METHOD Cycle : BOOL
VAR (*@CycleVariables*) END_VAR
IF Left = 0 THEN Begin(); ELSE Inputs(); END_IF
(*@Testee*)
(*@Overwritten*)
(*@EachCycle*)
(*@Forced*)
Left := Left - 1;
(*@Until*)
IF Left = 0 (*@OrMet*) THEN Close(); END_IF
IF Watching THEN Checks(); END_IF
(*@Invariants*)
(*@Trace*)
(*@Tick*)
Cycle := Pause;
END_METHOD

METHOD Inputs
(*@Inputs*)
END_METHOD

METHOD Checks
VAR Holds : BOOL; (*@Counters*) END_VAR
(*@Checks*)
END_METHOD

METHOD Apply
VAR_INPUT First, Last : LINT; END_VAR
WHILE First < Last DO
    Slots[Changes[First].Slot] := Changes[First];
    First := First + 1;
END_WHILE
END_METHOD

// The part of beginning a step that comes before a restart, so that an edge counts from the value before it.
METHOD Load
Step := Next;
(*@Clear*)
Apply(Steps[Step].First, Steps[Step].Middle);
(*@Arm*)
Loaded := TRUE;
END_METHOD

{attribute 'cold'}
METHOD Begin
IF NOT Loaded THEN Load(); END_IF
Loaded := FALSE;
Length := Steps[Step].Length;
Left := Length;
Watching := Steps[Step].Watching <> 0;
Met := FALSE;
(*@Once*)
Inputs();
(*@Call*)
END_METHOD

{attribute 'cold'}
METHOD Close
VAR Loop, Depth : LINT; END_VAR
Ran := Length - Left;
Left := 0;
IF Slots[0].Form <> 0 AND NOT Met THEN
    Slots[0].State := 1;
ELSE
    Apply(Steps[Step].Middle, Steps[Step].Last);
    Watching := TRUE;
    IF Ran < Steps[Step].Least THEN Slots[0].State := 1; END_IF
END_IF
(*@Unheard*)

Next := Step + 1;
Loop := Steps[Step].Loop;
WHILE Loop >= 0 DO
    Depth := Loops[Loop].Depth;
    Passes[Depth] := Passes[Depth] + 1;
    IF Passes[Depth] < Loops[Loop].Passes THEN
        Next := TO_DINT(Loops[Loop].Back);
        EXIT;
    END_IF
    Passes[Depth] := 0;
    Loop := Loops[Loop].Outer;
END_WHILE
Pause := Pause OR Stepwise OR Slots[0].State = 1 OR Next = Stop OR Steps[Next].Restarts <> 0;
END_METHOD

// What a stub calls, having set Callee, Caller and its arguments.
METHOD Called
VAR Holds : BOOL; Expected : DINT; (*@Counters*) END_VAR
(*@Called*)
END_METHOD

(*@Methods*)

// Before any variable starts.
METHOD SetClock
(*@SetClock*)
END_METHOD

METHOD Prepare
(*@Init*)
END_METHOD
END_PROGRAM
