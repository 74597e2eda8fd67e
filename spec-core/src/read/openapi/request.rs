//! All that an operation takes, as one schema and as a spec's `http`.

use super::body::{self, Body};
use super::columns::BODY;
use super::facets::object_schema;
use super::parameters::{self, Parameter};
use super::routes::Route;
use super::swagger;
use crate::error::Notes;
use crate::model::{Encoding, Location, Media};
use crate::read::Node;
use crate::read::schema::Schemas;
use crate::value::Value;

pub(super) struct Request<'r> {
    route: &'r Route,
    parameters: Vec<Parameter>,
    /// OpenAPI 3.2 may describe the whole query as one form.
    query: Option<Body>,
    pub body: Option<Body>,
}

impl<'r> Request<'r> {
    pub fn read(route: &'r Route, schemas: &mut Schemas, notes: &mut Notes) -> Request<'r> {
        let declared = parameters::declared(route, schemas, notes);
        let (declared, body) = match &route.consumes {
            Some(consumes) => swagger::upgrade(declared, consumes, notes),
            None => (declared, route.body.clone()),
        };
        let (whole, single): (Vec<Node>, Vec<Node>) =
            declared.into_iter().partition(|node| parameters::is_in(node, "querystring"));
        let parameters = parameters::read(route, &single, schemas, notes);
        let query = whole.last().and_then(|node| body::read_query(node, schemas, notes));
        let body = body.and_then(|node| body::read(&node, schemas, notes));
        if let Some(whole) = whole.last()
            && parameters.iter().any(|parameter| parameter.location == Location::Query)
        {
            let message = "a `querystring` parameter leaves no room for those in `query`";
            notes.error(whole.span, message, "make them properties of its schema");
        }
        if parameters.is_empty() && query.is_none() && body.is_none() && !notes.has_errors() {
            let message = format!("`{route}` takes no inputs that can be tested");
            notes.error(route.span, message, "pick an operation with parameters or a body");
        }
        Request { route, parameters, query, body }
    }

    /// The parts whose values travel as text, where there is no null and no type.
    pub fn text_parts(&self) -> Vec<&'static str> {
        let body = self.body.as_ref().filter(|body| body.media != Media::Json);
        Location::ALL.iter().map(|place| place.as_str()).chain(body.map(|_| BODY)).collect()
    }

    pub fn schema(&self) -> Node {
        let span = self.route.span;
        let mut parts = Vec::new();
        for &location in Location::ALL {
            let own = self.parameters.iter().filter(|parameter| parameter.location == location);
            let fields: Vec<_> = own.map(|p| (&*p.name, p.schema.clone(), p.is_required)).collect();
            if !fields.is_empty() {
                parts.push((location.as_str(), object_schema(span, fields), true));
            } else if let (Location::Query, Some(query)) = (location, &self.query) {
                parts.push((location.as_str(), query.schema.clone(), true));
            }
        }
        parts.extend(self.body.iter().map(|body| (BODY, body.schema.clone(), body.is_required)));
        object_schema(span, parts)
    }

    /// The examples beside its schemas, by column.
    pub fn examples(&self) -> Vec<(String, Value)> {
        let single =
            self.parameters.iter().map(|p| (format!("{}.{}", p.location, p.name), &p.example));
        let body = self.body.iter().map(|body| (BODY.to_owned(), &body.example));
        single.chain(body).filter_map(|(path, example)| Some((path, example.clone()?))).collect()
    }

    /// What a spec's `http` says of the request. Encodings that are the default are left out.
    pub fn http(&self) -> Value {
        let unusual = self.parameters.iter().filter(|p| p.encoding != p.location.encoding());
        let mut encodings: Vec<(String, Encoding)> =
            unusual.map(|p| (format!("{}.{}", p.location, p.name), p.encoding)).collect();
        for (part, form) in [(Location::Query.as_str(), &self.query), (BODY, &self.body)] {
            let fields = form.iter().flat_map(|form| &form.encodings);
            encodings.extend(fields.map(|(name, encoding)| (format!("{part}.{name}"), *encoding)));
        }
        let encodings = encodings.into_iter().map(|(name, encoding)| (name, encoding.to_value()));
        let parts = self.body.iter().flat_map(|body| &body.parts);
        let parts = parts.map(|(name, part)| (format!("{BODY}.{name}"), part.to_value()));
        let entries = [
            ("method", Some(Value::text(&self.route.method))),
            ("path", Some(Value::text(&self.route.path))),
            ("contentType", self.body.as_ref().map(|body| Value::text(&body.content_type))),
            ("encodings", unless_empty(encodings.collect())),
            ("parts", unless_empty(parts.collect())),
        ];
        Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }
}

fn unless_empty(entries: Vec<(String, Value)>) -> Option<Value> {
    (!entries.is_empty()).then_some(Value::Object(entries))
}
