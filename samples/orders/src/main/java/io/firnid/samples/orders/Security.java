package io.firnid.samples.orders;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfException;

@Configuration
@EnableMethodSecurity
class Security {
    @Bean
    SecurityFilterChain filters(HttpSecurity http) {
        return http.authorizeHttpRequests(
                        requests -> requests.requestMatchers("/login", "/error", "/style.css", "/actuator/health/**")
                                .permitAll()
                                .anyRequest()
                                .authenticated())
                .formLogin(form -> form.loginPage("/login").failureHandler(Security::wrongPassword))
                .exceptionHandling(failures -> failures.accessDeniedHandler(Security::denied))
                .httpBasic(Customizer.withDefaults())
                // The API reads only application/json, which no other site can make a browser send.
                .csrf(csrf -> csrf.ignoringRequestMatchers("/api/**"))
                .build();
    }

    /** The name stays out of the URL, since people sometimes type their password into that field. */
    private static void wrongPassword(
            HttpServletRequest request, HttpServletResponse response, AuthenticationException failure)
            throws IOException {
        request.getSession().setAttribute("triedName", request.getParameter("username"));
        response.sendRedirect("/login?error");
    }

    /** A form's token dies with its session, and with each sign-in. */
    private static void denied(HttpServletRequest request, HttpServletResponse response, AccessDeniedException denial)
            throws IOException {
        if (denial instanceof CsrfException) {
            response.sendRedirect("/login?expired");
        } else {
            response.sendError(HttpServletResponse.SC_FORBIDDEN);
        }
    }

    /** The two customers of the seed data. The password is public, which is why the server listens on loopback. */
    @Bean
    UserDetailsService users() {
        return name -> {
            if (!Set.of("bakery", "cafe").contains(name)) {
                throw new UsernameNotFoundException("No such customer.");
            }
            return User.withUsername(name).password("{noop}demo").build();
        };
    }
}
