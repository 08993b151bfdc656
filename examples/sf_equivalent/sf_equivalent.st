TYPE EquivalentState :
(
    Idle,
    Init,
    WaitChannelB,
    WaitChannelA,
    OutputEnabled,
    FromActiveWait,
    ChannelBLate,
    ChannelALate,
    OpeningLate
);
END_TYPE

(* Joins two channels that must switch alike within DiscrepancyTime, after the PLCopen block of this name.
   It is an example to test, and not certified for use in a safety function. *)
FUNCTION_BLOCK SF_Equivalent
VAR_INPUT
    Activate : BOOL;
    S_ChannelA : BOOL;
    S_ChannelB : BOOL;
    DiscrepancyTime : TIME;
END_VAR
VAR_OUTPUT
    Ready : BOOL;
    S_EquivalentOut : BOOL;
    Error : BOOL;
    DiagCode : WORD;
END_VAR
VAR
    State : EquivalentState;
    Discrepancy : TON;
    BothOpen : BOOL;
END_VAR
BothOpen := NOT S_ChannelA AND NOT S_ChannelB;
Discrepancy(PT := DiscrepancyTime);

IF NOT Activate THEN
    State := EquivalentState.Idle;
ELSE
    CASE State OF
        EquivalentState.Idle:
            State := EquivalentState.Init;
        EquivalentState.Init:
            IF S_ChannelA AND S_ChannelB THEN
                State := EquivalentState.OutputEnabled;
            ELSIF S_ChannelA THEN
                State := EquivalentState.WaitChannelB;
            ELSIF S_ChannelB THEN
                State := EquivalentState.WaitChannelA;
            END_IF;
        EquivalentState.WaitChannelB:
            IF Discrepancy.Q THEN
                State := EquivalentState.ChannelBLate;
            ELSIF NOT S_ChannelA THEN
                State := EquivalentState.Init;
            ELSIF S_ChannelB THEN
                State := EquivalentState.OutputEnabled;
            END_IF;
        EquivalentState.WaitChannelA:
            IF Discrepancy.Q THEN
                State := EquivalentState.ChannelALate;
            ELSIF NOT S_ChannelB THEN
                State := EquivalentState.Init;
            ELSIF S_ChannelA THEN
                State := EquivalentState.OutputEnabled;
            END_IF;
        EquivalentState.OutputEnabled:
            IF BothOpen THEN
                State := EquivalentState.Init;
            ELSIF S_ChannelA XOR S_ChannelB THEN
                State := EquivalentState.FromActiveWait;
            END_IF;
        EquivalentState.FromActiveWait:
            IF Discrepancy.Q THEN
                State := EquivalentState.OpeningLate;
            ELSIF BothOpen THEN
                State := EquivalentState.Init;
            END_IF;
        EquivalentState.ChannelBLate, EquivalentState.ChannelALate, EquivalentState.OpeningLate:
            IF BothOpen THEN
                State := EquivalentState.Init;
            END_IF;
    END_CASE;
END_IF;

// This second call starts the timer in the very cycle in which a wait begins. Only the first call lets it run out.
Discrepancy(PT := T#49d17h2m47s295ms, IN := State = EquivalentState.WaitChannelB
    OR State = EquivalentState.WaitChannelA
    OR State = EquivalentState.FromActiveWait);

CASE State OF
    EquivalentState.Idle: DiagCode := 16#0000;
    EquivalentState.Init: DiagCode := 16#8001;
    EquivalentState.WaitChannelB: DiagCode := 16#8004;
    EquivalentState.WaitChannelA: DiagCode := 16#8014;
    EquivalentState.OutputEnabled: DiagCode := 16#8000;
    EquivalentState.FromActiveWait: DiagCode := 16#8005;
    EquivalentState.ChannelBLate: DiagCode := 16#C001;
    EquivalentState.ChannelALate: DiagCode := 16#C002;
    EquivalentState.OpeningLate: DiagCode := 16#C003;
END_CASE;
Ready := State <> EquivalentState.Idle;
S_EquivalentOut := State = EquivalentState.OutputEnabled;
Error := DiagCode >= 16#C000;
END_FUNCTION_BLOCK
