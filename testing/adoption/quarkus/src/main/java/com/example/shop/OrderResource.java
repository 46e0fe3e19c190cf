package com.example.shop;

import io.firnid.PublicId;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import org.hibernate.Session;

@Path("/orders")
public class OrderResource {
    public record Receipt(PublicId id, String customer) {}

    @Inject
    Session session;

    @POST
    @Transactional
    public Receipt place(@QueryParam("customer") String customer) {
        Order order = new Order();
        order.customer = customer;
        session.persist(order);
        return new Receipt(order.publicId, order.customer);
    }

    @GET
    @Path("/{id}")
    public Receipt find(@PathParam("id") PublicId id) {
        Order order = session.bySimpleNaturalId(Order.class).loadOptional(id).orElseThrow(NotFoundException::new);
        return new Receipt(order.publicId, order.customer);
    }
}
