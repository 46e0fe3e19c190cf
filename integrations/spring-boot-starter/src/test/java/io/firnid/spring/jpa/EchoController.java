package io.firnid.spring.jpa;

import io.firnid.PublicId;
import io.firnid.spring.KeyAsString;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class EchoController {
    record Receipt(@KeyAsString long key, PublicId id, int seats) {}

    @GetMapping("/receipts/{id}")
    Receipt receipt(@PathVariable PublicId id) {
        return new Receipt(738529527931269425L, id, 2);
    }

    @PostMapping("/receipts")
    Map<PublicId, Receipt> echo(@RequestBody Map<PublicId, Receipt> receipts) {
        return receipts;
    }
}
