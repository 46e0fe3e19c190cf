package io.firnid.contract;

import io.firnid.internal.lease.StateFile;
import io.firnid.lease.LeaseStore;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class StateFileContractTest implements RecordContract, ClaimContract, HandoverContract {
    @TempDir
    Path folder;

    @Override
    public LeaseStore open() {
        return new StateFile(folder.resolve("firnid.state"));
    }

    @Override
    public boolean tellsTime() {
        return false;
    }
}
