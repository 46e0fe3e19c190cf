/** Annotations that make a Spring MVC path variable or request parameter arrive decoded. Any other text is a bad request. */
@NullMarked
package io.firnid.spring.web;

import org.jspecify.annotations.NullMarked;
