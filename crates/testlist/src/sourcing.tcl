# Run as `tclsh THIS FOLDER source FILE` or `tclsh THIS FOLDER expand LINE`.
#
# FOLDER/state restores what earlier sources have defined. `source` writes it anew, and the environment to FOLDER/before
# and FOLDER/after. `expand` writes the words of a command to FOLDER/words.
namespace eval ::tickrig {
    lassign $::argv folder action argument
    # The original ran under TclX, whose commands some sources use.
    catch {package require Tclx}
    variable globals [info globals]
    variable procedures [info procs ::*]

    proc write {name items end} {
        variable folder
        set channel [open $folder/$name w]
        fconfigure $channel -translation lf
        foreach item $items {puts -nonewline $channel $item$end}
        close $channel
    }

    proc write_environment {name} {
        set items {}
        foreach {key value} [array get ::env] {lappend items $key=$value}
        write $name $items \0
    }

    proc write_state {} {
        variable globals
        variable procedures
        set script {}
        foreach name [info globals] {
            if {$name in $globals || $name in {errorInfo errorCode auto_index auto_oldpath}} continue
            if {[array exists ::$name]} {
                lappend script [list array set ::$name [array get ::$name]]
            } elseif {[info exists ::$name]} {
                lappend script [list set ::$name [set ::$name]]
            }
        }
        foreach name [info procs ::*] {
            if {$name in $procedures} continue
            set parameters {}
            foreach parameter [info args $name] {
                set has_default [info default $name $parameter value]
                lappend parameters [expr {$has_default ? [list $parameter $value] : $parameter}]
            }
            lappend script [list proc $name $parameters [info body $name]]
        }
        write state $script \n
    }

    proc ::printLog {text} {puts $text}
    proc ::printLogVerbose {text} {if {$::verbose} {puts $text}}
    proc ::tatPuts {text} {printLogVerbose $text}
    uplevel #0 [list source $folder/state]

    if {$action eq "expand"} {
        if {[catch {write words [uplevel #0 "list $argument"] \0} message]} {
            puts stderr $message
            exit 1
        }
    } else {
        write_environment before
        if {[catch {uplevel #0 [list source $argument]}]} {
            puts stderr [regsub {\n    invoked from within\n"source [^\n]*\n    \("uplevel".*} $::errorInfo {}]
            exit 1
        }
        write_state
        write_environment after
    }
}
