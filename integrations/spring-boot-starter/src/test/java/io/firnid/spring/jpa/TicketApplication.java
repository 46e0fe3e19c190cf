package io.firnid.spring.jpa;

import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
class TicketApplication {}
