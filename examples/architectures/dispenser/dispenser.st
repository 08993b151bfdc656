// A dispenser that takes orders through a port, weighs with a scale, and drives a valve.

TYPE Order :
STRUCT
    grams : INT;
    recipe : USINT;
    urgent : BOOL;
END_STRUCT
END_TYPE

INTERFACE I_Panel
METHOD Unlock : BOOL
VAR_INPUT code : INT; END_VAR
END_METHOD
METHOD Submit : BOOL
VAR_INPUT job : POINTER TO Order; END_VAR
END_METHOD
METHOD Cancel
END_METHOD
END_INTERFACE

INTERFACE I_Scale
METHOD Read : BOOL
VAR_OUTPUT grams : INT; END_VAR
END_METHOD
END_INTERFACE

INTERFACE I_Valve
METHOD Open
VAR_INPUT percent : USINT; END_VAR
END_METHOD
METHOD Close
END_METHOD
END_INTERFACE

FUNCTION_BLOCK Dispenser IMPLEMENTS I_Panel
VAR_INPUT
    scale : I_Scale;
END_VAR
VAR_OUTPUT
    Busy : BOOL;
    Fault : BOOL;
END_VAR
VAR
    outlet : I_Valve;
    unlocked : BOOL;
    wanted, weight : INT;
END_VAR
IF Busy THEN
    // One bad reading is forgiven.
    IF NOT scale.Read(grams => weight) THEN
        IF NOT scale.Read(grams => weight) THEN
            Fault := TRUE;
            Cancel();
            RETURN;
        END_IF
    END_IF
    IF weight >= wanted THEN
        Cancel();
    END_IF
END_IF

METHOD FB_init : BOOL
VAR_INPUT
    bInitRetains, bInCopyCode : BOOL;
    valve : I_Valve;
END_VAR
outlet := valve;
outlet.Close();
END_METHOD

METHOD Unlock : BOOL
VAR_INPUT code : INT; END_VAR
unlocked := code = 4711;
Unlock := unlocked;
END_METHOD

METHOD Submit : BOOL
VAR_INPUT job : POINTER TO Order; END_VAR
IF NOT unlocked OR Busy OR job^.grams <= 0 THEN
    RETURN;
END_IF
IF job^.urgent AND job^.recipe = 7 THEN
    outlet.Open(100);
ELSE
    outlet.Open(40);
END_IF
wanted := job^.grams;
Busy := TRUE;
Submit := TRUE;
END_METHOD

METHOD Cancel
outlet.Close();
Busy := FALSE;
END_METHOD
END_FUNCTION_BLOCK
