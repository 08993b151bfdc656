// A unit with every kind of required end, and every kind of argument.
TYPE Mode : (Idle, Fast, Slow); END_TYPE
TYPE Point : STRUCT x, y : REAL; END_STRUCT END_TYPE
TYPE Job : STRUCT target : Point; mode : Mode; name : STRING(10); END_STRUCT END_TYPE
TYPE Limits : STRUCT most : INT; END_STRUCT END_TYPE
TYPE Status : STRUCT code : INT; ready : BOOL; END_STRUCT END_TYPE

INTERFACE I_Stop
METHOD Stop END_METHOD
END_INTERFACE
INTERFACE I_Command EXTENDS I_Stop
METHOD Go : BOOL VAR_INPUT job : Job; END_VAR END_METHOD
METHOD Feed : INT VAR_INPUT data : POINTER TO BYTE; length : UINT; END_VAR END_METHOD
PROPERTY Speed : INT GET END_GET SET END_SET END_PROPERTY
END_INTERFACE
INTERFACE I_Bus
METHOD Poll : Status END_METHOD
METHOD Fetch VAR_IN_OUT value : DINT; END_VAR END_METHOD
METHOD Receive VAR_INPUT buffer : POINTER TO BYTE; size : UINT; END_VAR END_METHOD
METHOD Say VAR_INPUT text : STRING; where : Point; END_VAR END_METHOD
PROPERTY Level : INT GET END_GET SET END_SET END_PROPERTY
END_INTERFACE
INTERFACE I_Lamp
METHOD Blink END_METHOD
END_INTERFACE

FUNCTION_BLOCK Motor
VAR_INPUT Enable : BOOL; END_VAR
VAR_OUTPUT Running : BOOL; END_VAR
Running := Enable;
METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; axis : INT; END_VAR END_METHOD
METHOD Home : BOOL Home := TRUE; END_METHOD
END_FUNCTION_BLOCK

FUNCTION_BLOCK Station IMPLEMENTS I_Command
VAR_INPUT
    bus : I_Bus;
    drive : REFERENCE TO Motor;
    limits : POINTER TO Limits;
    lamps : ARRAY[1..2] OF I_Lamp;
END_VAR
VAR_OUTPUT Seen : INT; END_VAR
VAR number, rate : INT; log : I_Lamp; END_VAR
drive(Enable := rate > 0);
IF drive.Running THEN Seen := 1; END_IF
IF limits^.most = 300 THEN Seen := 2; END_IF

METHOD FB_init : BOOL
VAR_INPUT bInitRetains, bInCopyCode : BOOL; id : INT; END_VAR
number := id;
END_METHOD

METHOD Stop
VAR status : Status; value : DINT := 5; frame : ARRAY[0..3] OF BYTE; END_VAR
status := bus.Poll();
bus.Fetch(value);
bus.Receive(ADR(frame), 4);
IF status.ready AND status.code = 17 THEN Seen := 3; END_IF
IF value = 5 THEN Seen := Seen + 10; END_IF
IF frame[2] = 9 THEN Seen := 4; END_IF
END_METHOD

METHOD Go : BOOL
VAR_INPUT job : Job; END_VAR
IF job.mode = Slow AND job.target.y > 2.5 THEN bus.Say(job.name, job.target); Go := drive.Home(); END_IF
END_METHOD

METHOD Feed : INT
VAR_INPUT data : POINTER TO BYTE; length : UINT; END_VAR
Feed := UINT_TO_INT(length);
IF length = 2 THEN IF data[1] = 66 THEN lamps[2].Blink(); END_IF END_IF
END_METHOD

PROPERTY Speed : INT
GET Speed := rate + bus.Level; END_GET
SET rate := Speed; bus.Level := number; END_SET
END_PROPERTY

METHOD Attach
VAR_INPUT lamp : I_Lamp; END_VAR
log := lamp;
END_METHOD

METHOD Clamp : INT
VAR_IN_OUT own : Limits; END_VAR
IF own.most > 50 THEN own.most := 50; END_IF
Clamp := own.most;
END_METHOD
END_FUNCTION_BLOCK
