package io.firnid.spring.jpa;

import io.firnid.spring.web.PrefixedId;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;

@RestController
class TicketController {
    @GetMapping("/tickets/{ticket}")
    int seats(@PathVariable Ticket ticket) {
        return ticket.seats;
    }

    @GetMapping("/prefixed/{ticket}")
    Object prefixed(@PathVariable @PrefixedId("tkt") Ticket ticket) {
        return ticket.seats;
    }

    @GetMapping("/link")
    String link(@RequestParam Ticket ticket) {
        return MvcUriComponentsBuilder.fromMethodName(TicketController.class, "prefixed", ticket)
                .build()
                .getPath();
    }
}
