package io.firnid.faults.processes;

import io.firnid.Refusal;
import java.time.Duration;

/** What can happen to a fleet at rest. Each fault waits until it has had its effect, and then ends. */
enum Fault {
    PAUSE_PAST_EXPIRY {
        @Override
        void strike(Fleet fleet) throws Exception {
            fleet.victim.signal("STOP");
            fleet.awaitTakeover();
            fleet.victim.signal("CONT");
        }
    },
    KILL {
        @Override
        void strike(Fleet fleet) throws Exception {
            fleet.victim.close();
            fleet.victim = fleet.startVictim();
            fleet.awaitTakeover();
        }
    },
    CUT_LINK {
        @Override
        void strike(Fleet fleet) {
            fleet.victimsLink.cut();
            fleet.awaitTakeover();
            fleet.victim.awaitRefusal(Refusal.NO_LEASE);
            fleet.victimsLink.mend();
        }
    },
    STORE_RESTART {
        @Override
        void strike(Fleet fleet) {
            fleet.store.stop().run();
            fleet.victim.awaitRefusal(Refusal.NO_LEASE);
            fleet.store.resume().run();
        }
    },
    CLOCK_BACK_AND_RESTART {
        @Override
        void strike(Fleet fleet) {
            fleet.spare.leave();
            fleet.victim.awaitIds();
            fleet.victim.shiftClock(Fleet.SKEW.minusSeconds(3));
            fleet.victim.leave();
            fleet.victim.join();
            fleet.victim.awaitIds();
            fleet.victim.shiftClock(Fleet.SKEW);
        }
    },
    CLOCK_A_YEAR_AHEAD {
        @Override
        void strike(Fleet fleet) {
            fleet.victim.shiftClock(Duration.ofDays(365));
            fleet.victim.awaitRefusal(Refusal.CLOCK_AHEAD);
            fleet.victim.shiftClock(Fleet.SKEW);
        }
    };

    abstract void strike(Fleet fleet) throws Exception;
}
